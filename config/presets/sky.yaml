# For objects a few pixels wide, such as birds and drones against the sky. These are the defaults.
