"""What a project's earlier runs hold."""
