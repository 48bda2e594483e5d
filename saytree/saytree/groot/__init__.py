"""Groot2, BehaviorTree.CPP's editor and monitor: its protocol, its log files and its palette."""
