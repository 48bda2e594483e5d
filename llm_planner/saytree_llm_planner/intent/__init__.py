"""Words to a task. The model restates what is asked; code links that to the library and checks it against the words."""
