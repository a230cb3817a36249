"""python make_peer.py FOLDER, in fastcoref's environment: F-coref with an untrained head.

distilroberta is roberta-base with six layers. The head has the sizes of fastcoref's trainer, and
keeps 0.25 spans a word, which is quicker than the trainer's 0.4.
"""

import sys

import torch
import transformers
from fastcoref.coref_models.modeling_fcoref import FCorefModel

ENCODER = "FacebookAI/roberta-base"
HEAD = {"ffnn_size": 1024, "max_segment_len": 512, "max_span_length": 30, "dropout_prob": 0.3}

transformers.logging.set_verbosity_error()
torch.manual_seed(1)
config = transformers.AutoConfig.from_pretrained(ENCODER, num_hidden_layers=6)
config.coref_head = HEAD | {"top_lambda": 0.25}
model = FCorefModel(config)
model.base_model.load_state_dict(
    transformers.AutoModel.from_pretrained(ENCODER, num_hidden_layers=6).state_dict()
)
model.save_pretrained(sys.argv[1])
transformers.AutoTokenizer.from_pretrained(ENCODER).save_pretrained(sys.argv[1])
