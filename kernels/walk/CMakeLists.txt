target_sources(troika PRIVATE plan.cpp)

# The headers that the other folders' OpenCL files come after.
set(common ../walk/walk.h ../common/dialect.h ../walk/elements.h ../walk/arithmetic.h)
set(walk_on_gpu ${common} ../walk/pieces.h PARENT_SCOPE)
set(walk_on_cpu ${common} ../walk/runs.h PARENT_SCOPE)
