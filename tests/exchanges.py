def one(request):
    """An exchange with a language model that asks only this."""
    return (yield request)
