"""Scheduling: the machine models, and what each says about an instruction or a SchedWrite. `Schedule` asks them."""
