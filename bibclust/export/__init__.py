"""File formats for other programs. Each writer takes its content and a binary stream."""
