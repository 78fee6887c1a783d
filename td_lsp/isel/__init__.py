"""Instruction selection: the target model, patterns, the matcher and its interpreter."""
