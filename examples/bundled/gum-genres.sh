# No bundled model trains on these. The conversations may not be adapted, and the rest are for
# non-commercial use only.
restricted_genres=(conversation essay fiction letter podcast whow)
