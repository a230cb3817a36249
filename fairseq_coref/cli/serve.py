"""Answer HTTP requests with one loaded model."""

import logging
from argparse import ArgumentParser, Namespace

from fairseq_coref.cli.options import positive, whole_number
from fairseq_coref.cli.prediction import add_model, model_choice
from fairseq_coref.cli.texts import add_language
from fairseq_coref.networks.model_location import locate_model

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--port", type=whole_number, default=8000, help="0 picks a free one (default: 8000)"
    )
    parser.add_argument(
        "--max-bytes",
        metavar="N",
        type=positive,
        default=2_000_000,
        help="of a request's body (default: 2000000)",
    )
    parser.add_argument(
        "--max-queue",
        metavar="N",
        type=positive,
        default=128,
        help="requests that may wait, before more are refused (default: 128)",
    )
    add_language(parser)
    add_model(parser)


def run(options: Namespace) -> None:
    from fairseq_coref.resolving.pipeline import Pipeline
    from fairseq_coref.serving.server.app import Limits, make_app
    from fairseq_coref.serving.server.running import listening, serve

    pipeline = Pipeline(model_choice(options, locate_model(options.model), False, options.threads))
    # Before the model loads, so that a port in use is refused at once.
    with listening(options.host, options.port) as listener:
        app = make_app(pipeline, Limits(options.max_bytes, options.max_queue))
        host, port = listener.getsockname()[:2]
        logger.info("Serving at http://%s:%d/", f"[{host}]" if ":" in host else host, port)
        serve(app, listener)
