"""Values of trees, and what they show about whether two trees mean the same."""
