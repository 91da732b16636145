"""What cells say: text, numbers and dates as people and programs write them."""
