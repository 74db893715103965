"""The boundary to torch, CTranslate2 and the Hub. It knows nothing of either method's prompts."""
