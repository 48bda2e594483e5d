"""Questions about a picture, put to a vision-language model through the same client as the planner's."""
