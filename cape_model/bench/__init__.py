"""`cape bench latency`: how fast this machine answers, beside a plain implementation."""
