"""How the site spells dates where Django's own way does not suit it."""
