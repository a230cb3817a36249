"""The span ranker of Lee et al. (2017)."""
