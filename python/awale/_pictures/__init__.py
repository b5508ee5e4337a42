"""Pictures: `scenes` says what each one shows, `svg` draws it, and `notebook` displays it."""
