"""`--user-dir` imports each file in this folder, which is how fairseq finds the plugin."""

from fairseq_coref import plugin

plugin.register()
