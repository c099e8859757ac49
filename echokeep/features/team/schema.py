"""The server's schema. A later version appends a step, and raises `oldest_client` if older clients would do harm."""

STEPS = (
    """
    CREATE SCHEMA IF NOT EXISTS echokeep;
    CREATE TABLE echokeep.version (version integer NOT NULL, oldest_client integer NOT NULL);
    INSERT INTO echokeep.version VALUES (0, 1);

    CREATE TABLE echokeep.projects (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text NOT NULL UNIQUE);
    CREATE TABLE echokeep.members (
        project uuid REFERENCES echokeep.projects ON DELETE CASCADE,
        role regrole,
        PRIMARY KEY (project, role)
    );
    -- Without a cache, numbers are handed out in the order in which they are asked for.
    CREATE SEQUENCE echokeep.turns CACHE 1;
    CREATE TABLE echokeep.records (
        project uuid REFERENCES echokeep.projects ON DELETE CASCADE,
        kind text CHECK (kind IN ('entry', 'verdict', 'link')),
        key text COLLATE "C" CHECK (length(key) <= 200),
        seq bigint NOT NULL,
        born bigint NOT NULL,
        written_by name NOT NULL,
        body jsonb NOT NULL CONSTRAINT at_most_4_mib CHECK (pg_column_size(body) <= 4194304),
        PRIMARY KEY (project, kind, key)
    );
    CREATE UNIQUE INDEX records_in_order ON echokeep.records (project, seq);

    -- A writer holds its project's row until it commits, and takes its numbers only once it has that row. So a
    -- project's numbers become visible in order, and a cursor never passes one that is still to be committed.
    CREATE FUNCTION echokeep.take_turn() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog AS $$
    BEGIN
        PERFORM FROM echokeep.projects WHERE id = NEW.project FOR NO KEY UPDATE;
        NEW.seq := nextval('echokeep.turns');
        NEW.born := CASE TG_OP WHEN 'INSERT' THEN NEW.seq ELSE OLD.born END;
        NEW.written_by := current_user;
        RETURN NEW;
    END $$;
    CREATE TRIGGER take_turn BEFORE INSERT OR UPDATE ON echokeep.records
        FOR EACH ROW EXECUTE FUNCTION echokeep.take_turn();

    ALTER TABLE echokeep.members ENABLE ROW LEVEL SECURITY;
    ALTER TABLE echokeep.projects ENABLE ROW LEVEL SECURITY;
    ALTER TABLE echokeep.records ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON echokeep.members FOR SELECT USING (pg_has_role(role::oid, 'USAGE'));
    CREATE POLICY granted ON echokeep.projects
        USING (EXISTS (SELECT FROM echokeep.members WHERE project = id)) WITH CHECK (false);
    CREATE POLICY granted ON echokeep.records
        USING (EXISTS (SELECT FROM echokeep.members m WHERE m.project = records.project));

    GRANT USAGE ON SCHEMA echokeep TO PUBLIC;
    GRANT USAGE ON SEQUENCE echokeep.turns TO PUBLIC;
    GRANT SELECT ON echokeep.version, echokeep.projects, echokeep.members, echokeep.records TO PUBLIC;
    GRANT INSERT, UPDATE (body) ON echokeep.records TO PUBLIC;
    -- Locking a row takes this privilege. The policy lets no update through.
    GRANT UPDATE (name) ON echokeep.projects TO PUBLIC;
    """,
)
VERSION = len(STEPS)
