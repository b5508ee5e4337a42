"""Pictures: `scenes` says what each one shows, and `svg` draws it."""
