use steward_testbed::eventually;

use super::*;

/// The container gets a tree of control groups of its own, which systemd may write to.
const BOOT: &str = "
    set -e
    apt-get update -qq && apt-get install -qq -y --no-install-recommends systemd
    systemctl disable mosquitto nats-server
    userdel steward; rm /usr/bin/steward
    umount -R /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup
    exec /lib/systemd/systemd";

#[tokio::test]
async fn the_debian_package_installs_and_systemd_keeps_it_running() -> Result<()> {
    build_image().await?;
    let (folder, name) = (open_folder()?, format!("steward-test-{}-systemd", std::process::id()));
    let executable = steward(folder.path()).as_std().get_program().to_owned();
    output_of(Command::new(repository("scripts/package")).arg(executable).arg(folder.path())).await?;
    let mut removal = std::process::Command::new("docker");
    removal.args(["rm", "--force", &name]);
    let _clean_up = CleanUp(removal);
    let settings = format!(
        "run --detach --name={name} --user=0 --cap-add=SYS_ADMIN --security-opt=apparmor=unconfined \
         --cgroupns=private --tmpfs=/run --env=container=docker --no-healthcheck"
    );
    let mount = format!("--volume={}:/package:ro", folder.path().display());
    docker(&Vec::from_iter(settings.split_whitespace().chain([&mount, IMAGE, "sh", "-c", BOOT]))).await?;
    let run = async |script| docker(&["exec", &name, "timeout", "90", "bash", "-ec", script]).await;
    eventually("systemd", async || run("systemctl is-active multi-user.target").await.is_ok()).await?;

    let printed = run(r#"
        dpkg -i /package/*.deb
        echo STEWARD_MODELS__DOWNLOAD=false >/etc/steward/environment
        wait_for_start() { until (($(journalctl -u steward -o cat | grep -c ^ready) == $1)); do sleep 0.2; done; }
        as_owner() { runuser -u steward -- env -i /usr/bin/steward --data /var/lib/steward "$@"; }
        systemctl enable --now steward; wait_for_start 1
        as_owner ask --thread kept "turn on the kitchen light" >/dev/null
        kill -9 "$(systemctl show --value -p MainPID steward)"; wait_for_start 2
        as_owner threads show kept
        dpkg --remove steward
        echo "after removal: $(systemctl is-active steward)""#)
    .await?;
    for wanted in ["The kitchen light is on.", "after removal: inactive"] {
        assert!(printed.contains(wanted), "{printed}");
    }
    Ok(())
}
