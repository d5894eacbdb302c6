"""Our worlds for other learners, and our rewards for other worlds.

Nothing is imported here, since `registration` and `wrapper` must not wait for JAX.
"""
