@OPS-011 @addition
Feature: A job acts only on the right journal
  Only the journal knows which claims are held, and what was archived but not yet marked. So each
  host keeps a trace: a small file, with no claim data, that says what it last wrote to the journal.
  Nothing is sent or marked, and the run fails with the error code "wrong-journal", if:

  - the journal lacks what a trace remembers, or the trace cannot be read;
  - a PostgreSQL journal is not in the database where it was last used; or
  - the journal was last used with another Imaging or, for retention, another OnBase.

  The stop lasts until the right journal or address is back, or an operator adopts the journal and
  gives a reason. Each host answers for its own traces, so an adoption on one host does not free
  another.

  A SQLite journal's trace lies beside it, and the jobs stop if they cannot write it. The trace of a
  PostgreSQL journal is in the account's own state folder, and a run only warns if it cannot write
  that. The setting journal.trace_file keeps a further trace on another machine. If that is out of
  reach, retention stops and the keyword job warns.

  A journal with no trace is taken as it is. So these are not noticed:

  - A journal that is restored or lost together with its traces, as when a machine without
    journal.trace_file is rolled back.
  - A new journal address, or an emptied database on a host with no trace of it. Either starts a new
    journal, which archives nothing without approval (DEP-010).
  - On PostgreSQL, the loss of only what another host wrote, if the database's identity is unchanged
    or the backup is of format 1.
  - Another system behind the same address, or at one that differs only in its query.
  - The loss of a killed keyword run's events, whose calls are only sent again.
  - An old id that Imaging first lists after a restore, when the lost runs had sent a newer value.
  - An edited event. Verification finds that (AUD-003).

  Scenario: A restored backup lacks a batch that was archived, so the jobs stop
    Given the keyword job has run
    And a backup is taken
    And a batch was archived, and its mark failed
    When the journal is replaced by the backup
    Then both jobs stop, again and again, because "restored, rewritten or replaced"
    And the operator is told to look for that batch

  Scenario: Imaging moves to a new address, and an operator adopts the journal
    Given the keyword job has run
    When the settings name another Imaging
    Then both jobs stop, again and again, because "last used with Imaging at"
    When an operator adopts the journal, because "Imaging has moved"
    Then both jobs run
