"""The pictures of the robot: its 3D scene, its camera and its floor plan."""
