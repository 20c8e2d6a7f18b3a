#include "recast_heap.h"

#include <DetourAlloc.h>
#include <RecastAlloc.h>

#include <cstddef>
#include <cstdlib>

namespace
{

recast_heap *current;

struct alignas(std::max_align_t) header {
    size_t size;
};

template <typename Hint> void *allocate(size_t size, Hint)
{
    size += sizeof(header);
    if (current->live_bytes + size > current->capacity) {
        current->needed = current->needed != 0 ? current->needed : current->live_bytes + size;
        return nullptr;
    }
    auto *block = static_cast<header *>(std::malloc(size));
    block->size = size;
    current->live_bytes += size;
    return block + 1;
}

void release(void *bytes)
{
    header *block = static_cast<header *>(bytes) - 1;
    current->live_bytes -= block->size;
    std::free(block);
}

} // namespace

void use_recast_heap(void *heap)
{
    current = static_cast<recast_heap *>(heap);
    rcAllocSetCustom(heap != nullptr ? allocate<rcAllocHint> : nullptr,
                     heap != nullptr ? release : nullptr);
    dtAllocSetCustom(heap != nullptr ? allocate<dtAllocHint> : nullptr,
                     heap != nullptr ? release : nullptr);
}
