"""Which known structures are most like this one, how alike are they, and why?"""
