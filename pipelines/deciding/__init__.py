"""What becomes of each change: it is sent, ignored, or held as part of an accident or a wave until a person answers."""
