use super::*;

#[tokio::test]
async fn the_debian_package_installs_and_runs_as_its_unit_says() -> Result<()> {
    build_image().await?;
    let folder = open_folder()?;
    let executable = steward(folder.path()).as_std().get_program().to_owned();
    output_of(Command::new(repository("scripts/package")).arg(executable).arg(folder.path())).await?;
    let script = r#"
        set -e
        userdel steward; rm /usr/bin/steward; unset STEWARD_DATA STEWARD_MODELS__CACHE
        dpkg -i /package/*.deb
        unit=/lib/systemd/system/steward.service
        install -d -o steward /var/lib/steward /var/cache/steward
        as_unit() { runuser -u "$(sed -n 's/^User=//p' $unit)" -- env $(sed -n 's/^Environment=//p' $unit) "$@"; }
        as_unit $(sed -n 's/^ExecStart=//p' $unit) >/tmp/log 2>&1 &
        until grep -q ^ready /tmp/log; do sleep 0.2; done
        as_unit steward ask "turn on the kitchen light""#;
    let mount = format!("--volume={}:/package:ro", folder.path().display());
    let settings =
        ["run", "--rm", "--user=0", "--network=none", "--env=STEWARD_MODELS__DOWNLOAD=false", &mount];
    let printed = docker(&[&settings[..], &[IMAGE, "timeout", "90", "bash", "-c", script]].concat()).await?;
    assert!(printed.contains("The kitchen light is on."), "{printed}");
    Ok(())
}
