"""Projects: the dashboard, and the frame that every screen of a project shares."""
