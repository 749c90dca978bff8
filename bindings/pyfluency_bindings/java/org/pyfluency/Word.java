package org.pyfluency;

import static org.pyfluency.Native.*;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What became of one response. Text is null, and a number NaN, where there is none. */
public final class Word {
    /** The index of the string in which the response starts. */
    public final int string;
    /** Where it starts in that string, and its length, in bytes of UTF-8. */
    public final int offset, size;
    /** As typed, and as the lexicon has it. */
    public final String response, word;
    /** "correct", "repetition", "intrusion", "unrecognized" or "aside". */
    public final String status;
    /** Why it was not taken as typed, and a word spelled like an unrecognized response. */
    public final String reason, suggestion;
    /** Its code. In a list with the caution "other_language", that of the language that it reads as. */
    public final String language;
    public final List<String> subcategories = new ArrayList<>();
    public final double onset;
    /** 1 where a cluster starts and 0 where one goes on, by each rule. */
    public final double clusterSwitch, dropSwitch, deltaSwitch, slopeSwitch;
    /** The index of the word that starts its cluster. Troyer's clusters overlap. */
    public final double clusterStart;

    Word(long work, int i, byte[] typed) {
        int start = (int) wordNumber(work, i, PF_WORD_START);
        int end = (int) wordNumber(work, i, PF_WORD_END);
        string = (int) wordNumber(work, i, PF_WORD_STRING);
        offset = (int) wordNumber(work, i, PF_WORD_OFFSET);
        size = end - start;
        response = new String(typed, start, end - start, StandardCharsets.UTF_8);
        word = text(wordText(work, i, PF_WORD_ENTRY));
        status = text(wordText(work, i, PF_WORD_STATUS));
        reason = text(wordText(work, i, PF_WORD_REASON));
        suggestion = text(wordText(work, i, PF_WORD_SUGGESTION));
        language = text(wordText(work, i, PF_WORD_LANGUAGE));
        onset = wordNumber(work, i, PF_WORD_ONSET);
        clusterSwitch = wordNumber(work, i, PF_WORD_SWITCH);
        dropSwitch = wordNumber(work, i, PF_WORD_DROP_SWITCH);
        deltaSwitch = wordNumber(work, i, PF_WORD_DELTA_SWITCH);
        slopeSwitch = wordNumber(work, i, PF_WORD_SLOPE_SWITCH);
        clusterStart = wordNumber(work, i, PF_WORD_CLUSTER_START);
        for (byte[] name; (name = wordSubcategory(work, i, subcategories.size())) != null; )
            subcategories.add(text(name));
    }
}
