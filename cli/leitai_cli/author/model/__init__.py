"""What `leitai model` shows a model's author."""
