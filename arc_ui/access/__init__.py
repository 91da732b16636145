"""Only the account that started the server may use it. docs/privacy.md gives the rules."""
