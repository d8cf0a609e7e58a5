"""Who a project belongs to: inviting a colleague to it, and moving it between a person and a team."""
