"""The process that the editor starts. It holds the text and keeps workers alive, and never runs the engine."""
