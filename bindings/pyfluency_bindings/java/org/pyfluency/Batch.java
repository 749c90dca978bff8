package org.pyfluency;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.List;

/** Many lists, packed once so that one call scores them all. */
public final class Batch {
    final int input;
    final ByteBuffer text;
    final IntBuffer stringStarts, listStarts;
    final DoubleBuffer onsets;
    boolean timed;

    /** The lists are all transcripts or all not, and carry no rulings. */
    public Batch(List<Responses> lists) {
        input = lists.isEmpty() ? Native.PF_RESPONSES : lists.get(0).input;
        int bytes = 0, strings = 0;
        for (Responses list : lists) {
            if (list.input != input || !list.rulings.isEmpty() || !list.valid)
                throw new IllegalArgumentException("A batch takes one kind of list, without rulings.");
            strings += list.strings.size();
            for (byte[] string : list.strings) bytes = Math.addExact(bytes, string.length);
        }
        text = Native.memory(bytes);
        onsets = Native.memory(Math.multiplyExact(8, strings + 1)).asDoubleBuffer();
        stringStarts = Native.memory(4 * (strings + 1)).asIntBuffer().put(0);
        listStarts = Native.memory(Math.multiplyExact(4, lists.size() + 1)).asIntBuffer().put(0);
        for (Responses list : lists) {
            for (byte[] string : list.strings) stringStarts.put(text.put(string).position());
            for (double onset : list.onsets) {
                onsets.put(onset);
                timed |= !Double.isNaN(onset);
            }
            listStarts.put(onsets.position());
        }
    }

    public int size() {
        return listStarts.capacity() - 1;
    }
}
