#!/usr/bin/env python
from chengyu_site.cli import main

if __name__ == "__main__":
    main()
