"""What runs a program: a field's options, bodies, plan and picture, and its link to a page.

It is written once. Python imports it, and the build translates it to JavaScript for the worker. So
it uses no numpy, and only the plain Python that web/build/translate.py accepts.
"""
