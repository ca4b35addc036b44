"""PowerPoint decks and Word documents."""
