"""The board that the notebook and `awale board` share. Only the transport differs."""
