"""HTTP for every remote system.

`Connection` is the way in. It makes an `Exchange` of each request, which travels on a `Channel`
(one socket) and ends in a `Reply`, or in an error that says whether the request may have arrived.
"""
