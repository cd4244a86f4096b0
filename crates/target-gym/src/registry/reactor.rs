entries! {}
