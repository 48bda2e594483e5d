"""Speech to text on the robot's own computer, with Whisper."""
