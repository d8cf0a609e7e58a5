"""After each run: has a site changed, and can its spec be mended?"""
