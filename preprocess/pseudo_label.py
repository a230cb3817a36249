"""Label raw text with a teacher, as `fairseq-coref label` does."""

from fairseq_coref.cli import label, run_script

if __name__ == "__main__":
    run_script(__doc__, label.add_arguments, label.run)
