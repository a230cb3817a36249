"""What no bundled model may learn from. As a script, it prints the genres."""

# The conversations may not be adapted, and the rest are for non-commercial use only.
GUM_GENRES = "conversation", "essay", "fiction", "letter", "podcast", "whow"
NOVELS = "1342", "24", "2641", "2852"  # docs/characters.md measures on them
FRENCH_NOVEL = "Manon_Lescaut"  # and docs/results.md on this one

if __name__ == "__main__":
    print(*GUM_GENRES)
