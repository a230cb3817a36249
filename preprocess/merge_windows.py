"""Merge the windows that fairseq-generate tagged into documents, as `fairseq-coref merge` does."""

from fairseq_coref.cli import merge, run_script

if __name__ == "__main__":
    run_script(__doc__, merge.add_arguments, merge.run)
