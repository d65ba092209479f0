"""What pages are made of. Text goes in as text: nothing here reads markup."""
