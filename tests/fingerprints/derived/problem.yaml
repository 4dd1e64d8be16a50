name: P
