nircheck_deps += cc.find_library('z3', has_headers : 'z3.h')
