"""What each cluster holds, and how clusters are tied."""
