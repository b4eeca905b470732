"""The element board: does a value function order situations better than their own record does?"""
